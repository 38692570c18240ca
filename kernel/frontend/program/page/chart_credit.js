// Chart.js, copyright Chart.js Contributors, under the MIT licence: chartjs.org
